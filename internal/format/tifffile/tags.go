package tifffile

// tag names a field of a directory. The numbers in this file are those of
// Adobe's "TIFF Revision 6.0", unless another source is given.
type tag uint16

const (
	tagNewSubfileType  tag = 254
	tagSubfileType     tag = 255
	tagWidth           tag = 256
	tagHeight          tag = 257
	tagBitsPerSample   tag = 258
	tagCompression     tag = 259
	tagPhotometric     tag = 262
	tagFillOrder       tag = 266
	tagDescription     tag = 270
	tagMake            tag = 271
	tagStripOffsets    tag = 273
	tagOrientation     tag = 274
	tagSamplesPerPixel tag = 277
	tagRowsPerStrip    tag = 278
	tagStripByteCounts tag = 279
	tagXResolution     tag = 282
	tagYResolution     tag = 283
	tagPlanar          tag = 284
	tagT4Options       tag = 292
	tagResolutionUnit  tag = 296
	tagPredictor       tag = 317
	tagColourMap       tag = 320
	tagTileWidth       tag = 322
	tagTileHeight      tag = 323
	tagTileOffsets     tag = 324
	tagTileByteCounts  tag = 325
	tagSubDirectories  tag = 330 // Adobe's "PageMaker 6.0 TIFF Technical Notes"
	tagInkSet          tag = 332
	tagExtraSamples    tag = 338
	tagSampleFormat    tag = 339
	tagXMP             tag = 700   // Adobe's "XMP Specification"
	tagDepth           tag = 32997 // Silicon Graphics' volumes
	tagMetaMorphPlanes tag = 33629 // MetaMorph's UIC2, with a value for each image
	tagProfile         tag = 34675 // The ICC's "Image technology colour management"
	tagNoData          tag = 42113 // GDAL's, with the value of a missing sample as text
	tagDNGVersion      tag = 50706 // Adobe's "Digital Negative Specification"
)

// The first bytes of a file, after the two that give its byte order.
const (
	versionClassic = 42
	versionBig     = 43
)

// The types of a field's values. The last two are BigTIFF's.
const (
	typeByte       = 1
	typeText       = 2
	typeShort      = 3
	typeLong       = 4
	typeRational   = 5
	typeUndefined  = 7
	typeSigned16   = 8
	typeSigned32   = 9
	typeDouble     = 12
	typeDirectory  = 13
	typeLong8      = 16
	typeDirectory8 = 18
)

// The bits of NewSubfileType, and the value of the older SubfileType for a preview.
const (
	subfilePreview    = 1
	subfileMask       = 4
	oldSubfilePreview = 2
)

// The values of PhotometricInterpretation. The last two are those of DNG.
const (
	whiteIsZero      = 0
	blackIsZero      = 1
	rgb              = 2
	paletted         = 3
	transparencyMask = 4
	inks             = 5
	colourFilter     = 32803
	linearRaw        = 34892
)

// otherColours names the values of PhotometricInterpretation that are not read.
var otherColours = map[int]string{6: "YCbCr", 8: "Lab", 9: "Lab", 10: "Lab", 32844: "LogL", 32845: "LogLuv"}

// The values of Compression that are read. Deflate has two, from Adobe's "Photoshop TIFF Technical Notes".
const (
	uncompressed = 1
	faxGroup3    = 3
	faxGroup4    = 4
	lzwCoded     = 5
	deflated     = 8
	packBits     = 32773
	oldDeflated  = 32946
)

// otherCompressions names the values of Compression that are not read, as libtiff numbers them.
var otherCompressions = map[int]string{
	2: "modified Huffman fax", 6: "JPEG", 7: "JPEG", 33003: "JPEG 2000", 33005: "JPEG 2000", 34661: "JBIG",
	34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA", 34933: "PNG", 50000: "Zstandard", 50001: "WebP",
	50002: "JPEG XL", 52546: "JPEG XL",
}

// The bits of T4Options.
const (
	faxTwoDimensional = 1
	faxFillBits       = 4
)

// The values of Predictor. The last is from Adobe's "Photoshop TIFF Technical Note 3".
const (
	noPredictor      = 1
	integerPredictor = 2
	floatPredictor   = 3
)

// The values of SampleFormat.
const (
	formatUnsigned     = 1
	formatSigned       = 2
	formatFloat        = 3
	formatUndefined    = 4
	formatComplexInt   = 5
	formatComplexFloat = 6
)

// The values of ExtraSamples that mean alpha.
const (
	premultipliedAlpha = 1
	straightAlpha      = 2
)

const (
	separatePlanes = 2 // of PlanarConfiguration
	lowBitFirst    = 2 // of FillOrder
	inksCMYK       = 1 // of InkSet
)
